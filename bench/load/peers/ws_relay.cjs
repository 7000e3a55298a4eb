// A relay on Node's ws.
const { createServer } = require("node:http");
const { WebSocketServer } = require("ws");

const server = createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    // A Buffer, so that the text is not encoded again for each viewer.
    const body = Buffer.concat(chunks);
    for (const viewer of viewers.clients) viewer.send(body, { binary: false });
    response.writeHead(204).end();
  });
});
const viewers = new WebSocketServer({ server, perMessageDeflate: false });
server.listen({ host: "127.0.0.1", port: Number(process.argv[2]), backlog: 4096 });
