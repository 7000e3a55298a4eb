web: SCOREWIRE_STORE="${SCOREWIRE_STORE:-$REDIS_URL}" exec python -m scorewire serve --host :: --port $PORT
