version: 2

# The demo is enabled by its own profile, so it stays out of users' projects.
seeds:
  - name: onefold_demo_crm
    description: Invented contacts and their employers, as a CRM holds them.
    config:
      enabled: "{{ (target.profile_name == 'onefold_demo') | as_bool }}"
      full_refresh: true
      column_types:
        contact_id: string
        first_name: string
        last_name: string
        birth_date: string
        email: string
        phone: string
        postcode: string
        company_name: string
        company_website: string
        company_address: string
  - name: onefold_demo_shop
    description: Invented shop customers. Sixty of them share the front desk's email.
    config:
      enabled: "{{ (target.profile_name == 'onefold_demo') | as_bool }}"
      full_refresh: true
      column_types:
        customer_id: string
        given_name: string
        surname: string
        born_on: string
        email: string
        mobile: string
        zip: string
        billing_company: string
        billing_address: string
  - name: onefold_demo_support
    description: Invented requesters from a help desk.
    config:
      enabled: "{{ (target.profile_name == 'onefold_demo') | as_bool }}"
      full_refresh: true
      column_types:
        requester_id: string
        full_name: string
        email: string
        phone: string
        organization: string
        organization_domain: string
  - name: onefold_demo_labels
    description: The true entity of each demo record.
    config:
      enabled: "{{ (target.profile_name == 'onefold_demo') | as_bool }}"
      full_refresh: true
      column_types:
        entity_type: string
        source_name: string
        record_key: string
        true_entity: string
  - name: onefold_demo_judgements
    description: Answers about the demo's records. The workbench writes here.
    config:
      enabled: "{{ (target.profile_name == 'onefold_demo') | as_bool }}"
      full_refresh: true
      column_types: {left_key: string, right_key: string}
