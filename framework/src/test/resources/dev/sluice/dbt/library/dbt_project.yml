name: library
profile: library
vars:
  daily_fine: 1
  library:
    daily_fine: 25
    formats: [paper, audio]
models:
  library:
    +materialized: table
    staging:
      +materialized: view
seeds:
  library:
    members:
      +column_types:
        postcode: varchar(5)
