version: 2
models:
  - name: stg_loans
    data_tests:
      - dbt_utils.expression_is_true:
          arguments: {expression: "fine = days_late * 25"}
      - dbt_utils.unique_combination_of_columns:
          combination_of_columns: [member_id, format]
      - dbt_utils.equal_rowcount:
          compare_model: ref('loans')
      - dbt_utils.recency: {field: changed_at, datepart: year, interval: 1}
    columns:
      - name: loan_id
        tests: [unique, not_null]
      - name: member_id
        tests:
          - relationships: {to: "ref('member_totals')", field: member_id}
          - unique:
              config: {error_if: ">1"}
      - name: format
        tests:
          - accepted_values: {values: [paper, audio]}
          - accepted_values: {values: "{{ var('formats') }}"}
          - dbt_utils.not_accepted_values:
              values: [audio]
              where: "member_id != {{ var('exempt', 1) }}"
      - name: days_late
        tests:
          - dbt_utils.accepted_range: {min_value: 0}
          - at_most: {most: 3}
  - name: member_totals
    description: One row for each member.
    columns:
      - name: member_id
        tests:
          - relationships: {to: "ref('members')", field: id}
      - name: fines
        description: '{{ doc("fines") }}'
        tests:
          - not_null: {where: paper_loans > 0}
      - name: renamed_long_ago
        description: The model has no such column.
