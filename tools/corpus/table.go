package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"strconv"
)

// row maps a table's column names to one line's fields.
type row map[string]string

func (r row) number(column string) int {
	n, _ := strconv.Atoi(r[column]) // readTable has checked it
	return n
}

func readTable(name string) ([]row, error) {
	file, err := os.Open(name) //nolint:gosec // One of our tables.
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma, reader.LazyQuotes = '\t', true
	records, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var rows []row
	for i := 1; i < len(records); i++ {
		r := row{}
		for j, column := range records[0] {
			r[column] = records[i][j]
			if _, err := strconv.Atoi(r[column]); err != nil && (column == "line" || column == "sites") {
				return nil, fmt.Errorf("%s:%d: %s: %w", name, i+1, column, err)
			}
		}
		rows = append(rows, r)
	}
	return rows, nil
}
