"""The bundled suites. Each is a module or package with a `suite`, named as the suite is."""
