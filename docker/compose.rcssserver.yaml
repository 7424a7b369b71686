# Plays on a prebuilt image of the official server. docs/docker.md says what the image must contain.
services:
  server:
    image: ${RCSSSERVER_IMAGE:?name an image that has rcssserver on its PATH}
    pull_policy: missing
    entrypoint: [rcssserver]
    environment:
      RCSS_CONF_DIR: /tmp/rcssserver
