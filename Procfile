web: python -m scorewire serve --host 0.0.0.0 --port $PORT
