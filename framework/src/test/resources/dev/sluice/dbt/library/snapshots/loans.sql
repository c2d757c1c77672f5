{% snapshot loan_versions %}
{{ config(unique_key='id', strategy='timestamp', updated_at='changed_at') }}
select * from {{ ref('loans') }}
{% endsnapshot %}
