# First: mkdir config && preheat token create ci --tokens config/tokens.toml --write main
services:
  preheat:
    image: preheat
    build:
      context: ../..
      dockerfile: deploy/container/Dockerfile
    environment:
      PREHEAT_SERVE_TOKENS: /config/tokens.toml
      PREHEAT_SERVE_MAX_SIZE: 20GiB
    # Add TLS before these leave the machine.
    ports:
      - 127.0.0.1:7878:7878
      - 127.0.0.1:7879:7879
    volumes:
      # The folder, since an editor that replaces the file would leave a mount of it behind.
      - ./config:/config:ro
      - data:/data
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges]
    stop_grace_period: 30s
    restart: unless-stopped

volumes:
  data:
