package main

type hotelImportCommand struct{}
