"""The exports, each a function from a `Request` to an `ExportTable`."""
