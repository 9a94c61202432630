-- `onefold assist` adds the rows. A build only purges them.

-- A build that the ledger refuses as an accident purges nothing.
-- depends_on: {{ ref('onefold__crosswalk') }}

{{ onefold.kept_suggestions(ref('onefold__observations')) }}
