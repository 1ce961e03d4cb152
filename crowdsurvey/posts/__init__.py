"""Social posts as a second source of forecasts, after UzZaman, Blanco and Matthews (2012)."""
