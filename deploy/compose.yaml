# Two replicas behind HAProxy, which serves gRPC and JSON on 127.0.0.1:50051.
#
#   docker compose -f deploy/compose.yaml up --build --wait
#
# Each replica is a service of its own, so that they can be replaced one at a time.
name: leadshot

x-replica: &replica
  build: ..
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # What the server's limits allow with two workers, and 600 MiB for levels and models.
  mem_limit: 3g
  environment:
    LEADSHOT_WORKERS: "2"

services:
  replica-a: *replica
  replica-b: *replica

  balancer:
    image: haproxy:2.6
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on: [replica-a, replica-b]
    # Nothing here asks for a token or uses TLS, so it is open to this machine only.
    ports: ["127.0.0.1:50051:50051"]
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
