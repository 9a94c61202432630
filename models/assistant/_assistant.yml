version: 2

models:
  - name: onefold__suggestions
    description: >
      A row for each answer that `onefold assist` got from a language model. None changes
      an entity. A build purges those that quote a row which was deleted or edited.
    config:
      materialized: onefold_table
      tags: [onefold_assistant]
      contract: {enforced: true}
    columns:
      - name: suggestion_id
        data_type: string
        description: The suggestion's own id.
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: review_id
        data_type: string
        description: The review that it answers.
      - name: left_entity_id
        data_type: string
        description: The entity that the prompt called left.
      - name: right_entity_id
        data_type: string
        description: The entity that the prompt called right.
      - name: verdict
        data_type: string
        description: One of same, different, related and unsure, or null if the response could not be read.
      - name: relation
        data_type: string
        description: For related, what the left entity is of the right one.
      - name: confidence
        data_type: double
        description: The language model's own estimate, from 0 to 1.
      - name: reason
        data_type: string
        description: Its reason, or why the response could not be read.
      - name: endpoint
        data_type: string
        description: The URL that was asked.
      - name: model
        data_type: string
        description: The language model that was asked for.
      - name: request
        data_type: string
        description: The JSON body that was sent.
      - name: response
        data_type: string
        description: The body that came back.
      - name: input_tokens
        data_type: bigint
        description: The tokens sent, as the endpoint counted them.
      - name: output_tokens
        data_type: bigint
        description: The tokens received, as the endpoint counted them.
      - name: cost
        data_type: double
        description: The price of those tokens, if known.
      - name: suggested_at
        data_type: timestamp
        description: When the response came, in UTC.
      - name: question_digest
        data_type: string
        description: A hash of the endpoint, the model and the messages, by which a rerun knows what was paid for.
      - name: observation_ids
        data_type: string
        description: The observations that the request quotes, separated by spaces.
