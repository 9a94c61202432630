"""The learned matcher between the warehouse and the library."""
