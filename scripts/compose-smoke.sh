#!/bin/sh
# Builds the image, starts the compose file as a project of its own, checks it, and removes that project.
set -eu
export COMPOSE_PROJECT_NAME="pmemdash-smoke-$$" PMEMDASH_BIND=127.0.0.1 PMEMDASH_PORT="${PMEMDASH_PORT:-18080}"
url=http://127.0.0.1:$PMEMDASH_PORT

finish() {
    [ $? = 0 ] || docker compose logs --tail 100
    docker compose down --volumes --rmi local
}
trap finish EXIT

start() {
    docker compose up --detach --wait --wait-timeout 300 "$@"
    curl --fail --silent --show-error --retry 20 --retry-delay 1 --retry-all-errors "$url/readyz"
}

start --build
curl --fail --silent --show-error "$url/" | grep '<script'
docker compose run --rm --no-deps -T api pmemdash admin setup-link | grep -qF "$url/"
docker compose run --rm -T admin backup - | docker compose run --rm -T admin verify -
for service in api worker ingest scheduler postgres redis; do
    uid=$(docker compose exec -T "$service" id -u)
    [ "$uid" != 0 ]
done

# The secrets and the database outlive the containers.
key=$(docker compose exec -T api sha256sum /secrets/app/key)
docker compose down
start
[ "$(docker compose exec -T api sha256sum /secrets/app/key)" = "$key" ]
