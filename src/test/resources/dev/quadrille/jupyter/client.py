"""Exposes jupyter_client to the Java tests. Each input line is a JSON call, and each output line its JSON result."""

import json
import sys
import time

from jupyter_client.manager import KernelManager
from jupyter_client.session import Session

TIMEOUT_SECONDS = 120
manager = KernelManager(kernel_name=sys.argv[1], transport=sys.argv[2] if len(sys.argv) > 2 else "tcp")
manager.start_kernel()
client = manager.client()
client.start_channels()
client.wait_for_ready(TIMEOUT_SECONDS)
prepared_messages = []


def send(message_type, content, signed=True):
    session = client.session if signed else Session(key=b"another key")
    return session.send(client.shell_channel.socket, message_type, content)["header"]["msg_id"]


def send_frames(frames):
    client.shell_channel.socket.send_multipart([frame.encode() for frame in frames])


def describe_reply_header():
    header = client.kernel_info(reply=True, timeout=TIMEOUT_SECONDS)["header"]
    return {
        "is_client_session": header["session"] == client.session.session,
        "date_type": type(header["date"]).__name__,
    }


def send_spaced(cells, delay_seconds):
    requests = []
    for code in cells:
        requests.append(send("execute_request", {"code": code}))
        time.sleep(delay_seconds)
    return requests


def prepare_cell(code):
    prepared_messages.append(client.session.msg("execute_request", {"code": code}))
    return prepared_messages[-1]["header"]["msg_id"]


def send_prepared_cell():
    client.shell_channel.send(prepared_messages.pop(0))


def receive_for_request(request, receive):
    while True:
        message = receive(timeout=TIMEOUT_SECONDS)
        if message["parent_header"].get("msg_id") == request:
            return {"type": message["msg_type"], **message["content"]}


def iterate_outputs(request):
    while (message := receive_for_request(request, client.get_iopub_msg)).get("execution_state") != "idle":
        if message["type"] not in ("status", "execute_input"):
            yield message


def await_response(request):
    return {"outputs": list(iterate_outputs(request)), "reply": receive_for_request(request, client.get_shell_msg)}


def interrupt_after_output(request):
    next(iterate_outputs(request))
    manager.interrupt_kernel()


def interrupt_after_prompt():
    client.get_stdin_msg(timeout=TIMEOUT_SECONDS)
    manager.interrupt_kernel()


def send_input(text):
    client.input(text)


def is_heartbeat_answered():
    socket = manager.connect_hb()
    socket.send(b"ping")
    is_answered = bool(socket.poll(TIMEOUT_SECONDS * 1000)) and socket.recv() == b"ping"
    socket.close()
    return is_answered


def collect_outputs(request):
    return list(iterate_outputs(request))


def reply_to_prompt(text):
    client.get_stdin_msg(timeout=TIMEOUT_SECONDS)
    client.input(text)


def restart():
    manager.restart_kernel()
    client.wait_for_ready(TIMEOUT_SECONDS)


def shut_down():
    process = manager.provisioner.process
    reply = client.shutdown(reply=True, timeout=TIMEOUT_SECONDS)
    return [reply["msg_type"], process.wait(TIMEOUT_SECONDS)]


try:
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(json.dumps(globals()[name](*arguments)), flush=True)
finally:
    manager.shutdown_kernel(now=True)
