"""A stdio MCP server with as many tools as its first argument says. It is down while the second names a file."""

import json
import os
import sys

if os.path.exists(sys.argv[2]):
    sys.exit(1)

TOOLS = [
    {
        "name": f"lookup_{number}",
        "description": f"Looks up one record in register {number} of the atlas and returns its coordinates.",
        "inputSchema": {"type": "object", "properties": {"place": {"type": "string"}}},
    }
    for number in range(int(sys.argv[1]))
]


def answer(method, params):
    if method == "initialize":
        return {
            "protocolVersion": params["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "atlas", "version": "1"},
            "instructions": "Use the atlas lookups for any question about places.",
        }
    if method == "tools/list":
        return {"tools": TOOLS}
    if method == "tools/call":
        return {"content": [{"type": "text", "text": f"{params['name']} found {params['arguments']['place']}"}]}
    return {}


for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:
        result = answer(request["method"], request.get("params"))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
