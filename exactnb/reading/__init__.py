"""From files and DataFrames to tables whose columns can be read as labels or as exact numbers."""
