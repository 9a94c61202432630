select 1 as one
{{ onefold.list_inputs() }}
