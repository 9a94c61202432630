"""What the pages ask of the warehouse, beyond `onefold.inspection.reading`."""
