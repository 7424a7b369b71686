# One container per agent, with the variables that the league's runner sets. The build context is this directory:
#   docker build -t myteam . && docker run -e ip=SERVER -e num=1 myteam
FROM ubuntu:24.04
COPY . /home/
ENV ip=127.0.0.1 run_path=. num=1
USER 65534:65534
WORKDIR /home
CMD ["sh", "-c", "exec ./start \"$ip\" \"$run_path\" \"$num\""]
