version: v2
lint:
  use:
    - STANDARD
    - COMMENT_MESSAGE
    - COMMENT_RPC
    - COMMENT_SERVICE
  ignore_only:
    # A request or a response is explained by its call.
    COMMENT_MESSAGE:
      - unoref/service/v1/contest.proto
      - unoref/service/v1/service.proto
      - unoref/worker
breaking:
  use:
    - FILE
