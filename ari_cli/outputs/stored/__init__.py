"""What the writers of Avro and Parquet share: the stored type of a target, and the way from JSON to it."""
