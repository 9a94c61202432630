version: 2

# The demo is enabled by its own profile, so it stays out of users' projects.
seeds:
  - name: onefold_demo_crm
    description: Invented contacts and their employers, as a CRM holds them.
    config:
      enabled: "{{ (target.profile_name == 'onefold_demo') | as_bool }}"
      column_types:
        contact_id: varchar
        first_name: varchar
        last_name: varchar
        birth_date: varchar
        email: varchar
        phone: varchar
        postcode: varchar
        company_name: varchar
        company_website: varchar
        company_address: varchar
  - name: onefold_demo_shop
    description: Invented shop customers. Sixty of them share the front desk's email.
    config:
      enabled: "{{ (target.profile_name == 'onefold_demo') | as_bool }}"
      column_types:
        customer_id: varchar
        given_name: varchar
        surname: varchar
        born_on: varchar
        email: varchar
        mobile: varchar
        zip: varchar
        billing_company: varchar
        billing_address: varchar
  - name: onefold_demo_support
    description: Invented requesters from a help desk.
    config:
      enabled: "{{ (target.profile_name == 'onefold_demo') | as_bool }}"
      column_types:
        requester_id: varchar
        full_name: varchar
        email: varchar
        phone: varchar
        organization: varchar
        organization_domain: varchar
  - name: onefold_demo_labels
    description: The true entity of each demo record.
    config:
      enabled: "{{ (target.profile_name == 'onefold_demo') | as_bool }}"
      column_types:
        entity_type: varchar
        source_name: varchar
        record_key: varchar
        true_entity: varchar
  - name: onefold_demo_judgements
    description: Answers about the demo's records. The workbench writes here.
    config:
      enabled: "{{ (target.profile_name == 'onefold_demo') | as_bool }}"
      full_refresh: true
      column_types: {left_key: varchar, right_key: varchar}
