snapshots:
  - name: member_versions
    relation: ref('members')
    config:
      unique_key: id
      strategy: check
      check_cols: all
      hard_deletes: invalidate
      dbt_valid_to_current: "timestamp '9999-01-01'"
      snapshot_meta_column_names:
        dbt_valid_to: ends_at
