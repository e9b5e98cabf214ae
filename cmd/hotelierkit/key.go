package main

type keyCommands struct{}
