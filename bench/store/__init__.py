"""What a store costs: its growth, its migration, the supplier report, and repeated items."""
