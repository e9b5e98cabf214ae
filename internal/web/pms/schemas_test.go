//go:build alpinebits

package pms_test

import "github.com/hotelierkit/enquiries/internal/testkit/xsd"

// With this, the package's tests validate each answer that they read.
func init() { checkSchemas = xsd.RequireAlpineBits }
