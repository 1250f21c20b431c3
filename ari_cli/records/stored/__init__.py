"""What Avro and Parquet share: the types in which they store values, and the way from those to JSON."""
