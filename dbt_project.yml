name: onefold
version: 0.2.0
config-version: 2
require-dbt-version: [">=1.10.23", "<2.0.0"]
profile: onefold_demo

clean-targets: [target, dbt_packages]

flags:
  send_anonymous_usage_stats: false

models:
  onefold:
    +post-hook: "{{ onefold.log_build() }}"
    staging:
      +tags: onefold_staging
      stg_onefold__source_shapes:
        +pre-hook: "{{ onefold.recover_committed_records() }}"
    cleaning: {+tags: onefold_cleaning}
    edges: {+tags: onefold_edges}
    matching: {+tags: onefold_matching}
    clustering: {+tags: onefold_clustering}
    evaluation: {+tags: onefold_evaluation}
    audit: {+tags: onefold_audit}
    reviews: {+tags: onefold_reviews}
    distinction: {+tags: onefold_distinction}
    lookups: {+tags: onefold_lookups}
    entities: {+tags: onefold_entities}

vars:
  # No setting: see macros/command_memory.sql.
  onefold_parse_memory: {}
  # Read only in this repository. In your own project, the var is named onefold.
  onefold_demo:
    judgements: ref('onefold_demo_judgements')
    labels: ref('onefold_demo_labels')
    edge_quality:
      critical_autofilter: true
    entity_types:
      person:
        attributes:
          name: person_name
          born: birth_date
          email: email
          phone: {type: phone, region: US}
          postcode: postcode
        sources:
          crm:
            relation: ref('onefold_demo_crm')
            key: contact_id
            columns:
              name: concat_ws(' ', first_name, last_name)
              born: birth_date
          shop:
            relation: ref('onefold_demo_shop')
            key: customer_id
            columns:
              name: concat_ws(' ', given_name, surname)
              born: born_on
              phone: mobile
              postcode: zip
          support:
            relation: ref('onefold_demo_support')
            key: requester_id
            attributes: [name, email, phone]
            columns: {name: full_name}
      company:
        attributes:
          company: organization_name
          website: domain
          address: address
        sources:
          crm:
            relation: ref('onefold_demo_crm')
            key: contact_id
            filter: company_name is not null
            columns:
              company: company_name
              website: company_website
              address: company_address
          shop:
            relation: ref('onefold_demo_shop')
            key: customer_id
            filter: billing_company is not null
            attributes: [company, address]
            columns: {company: billing_company, address: billing_address}
          support:
            relation: ref('onefold_demo_support')
            key: requester_id
            filter: organization is not null
            attributes: [company, website]
            columns: {company: organization, website: organization_domain}
