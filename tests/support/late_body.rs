//! A request that the server has let in, and whose body is held back.

use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};

use super::server::Server;

pub struct LateBody {
    stream: BufReader<TcpStream>,
    body: String,
}

impl LateBody {
    /// Returns once the server asks for the body, which it does when it knows who calls.
    pub async fn begin(
        server: &Server,
        token: &str,
        method: &str,
        path: &str,
        body: String,
    ) -> Self {
        let head = format!(
            "{method} /api/v1{path} HTTP/1.1\r\nHost: planroom\r\nAuthorization: Bearer {token}\r\n\
             Accept: application/json, text/event-stream\r\nContent-Type: application/json\r\n\
             Content-Length: {}\r\nExpect: 100-continue\r\n\r\n",
            body.len()
        );
        let stream = TcpStream::connect(("127.0.0.1", server.port())).await.unwrap();
        let mut request = Self { stream: BufReader::new(stream), body };
        request.stream.write_all(head.as_bytes()).await.unwrap();
        assert_eq!(request.line().await, "HTTP/1.1 100 Continue\r\n", "{method} {path}");
        assert_eq!(request.line().await, "\r\n");
        request
    }

    /// Sends the body, and returns the answer's status.
    pub async fn finish(mut self) -> u16 {
        self.stream.write_all(self.body.as_bytes()).await.unwrap();
        self.line().await.split(' ').nth(1).unwrap().parse().unwrap()
    }

    async fn line(&mut self) -> String {
        let mut line = String::new();
        self.stream.read_line(&mut line).await.unwrap();
        line
    }
}
