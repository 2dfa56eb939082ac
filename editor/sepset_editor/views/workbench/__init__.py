"""Problems, building, triangulation and Compare."""
