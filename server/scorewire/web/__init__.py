"""HTTP and WebSocket, on starlette and uvicorn."""
