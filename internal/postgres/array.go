package postgres

import (
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// Array passes a slice to a query as one PostgreSQL array, as in
// unnest(?::uuid[]) or ANY(?). GORM would expand the bare slice into a list of
// parameters, and so make a new statement for every length.
func Array[T any](values []T) clause.Expression { return array{values} }

type array struct{ slice any }

// Build binds the slice without letting GORM look at it.
func (a array) Build(builder clause.Builder) {
	if statement, ok := builder.(*gorm.Statement); ok {
		statement.Vars = append(statement.Vars, a.slice)
		statement.BindVarTo(statement, statement, a.slice)
	}
}

// Column is the [Array] of one field of every row.
func Column[Row, Field any](rows []Row, field func(Row) Field) clause.Expression {
	values := make([]Field, len(rows))
	for i, row := range rows {
		values[i] = field(row)
	}
	return Array(values)
}
