version: "2"
sql:
  - engine: sqlite
    schema: server/store/global/migrations
    queries: server/store/global/queries
    gen:
      go:
        package: global
        out: server/store/global
        omit_sqlc_version: true
  - engine: sqlite
    schema: server/store/project/migrations
    queries: server/store/project/queries
    gen:
      go:
        package: project
        out: server/store/project
        omit_sqlc_version: true
        query_parameter_limit: 3
        overrides:
          - { column: sessions.status, go_type: { type: SessionStatus } }
          - { column: sessions.phase, go_type: { type: Phase } }
          - { column: task_effects.kind, go_type: { type: EffectKind } }
          - { column: task_effects.status, go_type: { type: EffectStatus } }
          - { column: session_messages_sent.status, go_type: { type: MessageStatus } }
          - { column: tasks.labels, go_type: { type: Strings } }
          - { column: backlog_tasks.labels, go_type: { type: Strings } }
