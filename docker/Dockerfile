# The context is the checkout. Both stages use one base image, so the pack finds the glibc that it requires.
FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml README.md ./
COPY cevop cevop
COPY soccerteam soccerteam
COPY plans plans
COPY launch launch
RUN pip install --no-cache-dir .
RUN soccerteam pack --with-server /opt/soccerteam

FROM python:3.11-slim
COPY --from=build /opt/soccerteam /opt/soccerteam
RUN install -d -o 1000 -g 1000 /logs
ENV PATH=$PATH:/opt/soccerteam
USER 1000:1000
WORKDIR /logs
CMD ["soccerteam", "match"]
