//! HTTP/1.1 by hand, so that a test sees and decides every byte.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};

use super::PATIENCE;

#[derive(Clone, Debug)]
pub struct Message {
    /// The request line or status line.
    pub start: String,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Message {
    pub fn status(&self) -> u16 {
        self.start[9..12].parse().unwrap()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(found, _)| found.eq_ignore_ascii_case(name)).map(|(_, value)| &**value)
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

pub struct Wire<S = TcpStream>(pub BufReader<S>);

impl Wire {
    pub fn connect(address: SocketAddr) -> Self {
        Self::over(TcpStream::connect(address).unwrap())
    }

    pub fn over(socket: TcpStream) -> Self {
        let _ = socket.set_nodelay(true).and_then(|()| socket.set_read_timeout(Some(PATIENCE)));
        Self(BufReader::new(socket))
    }
}

impl<S: Read + Write> Wire<S> {
    /// False once the peer has gone.
    pub fn send(&mut self, bytes: impl AsRef<[u8]>) -> bool {
        self.0.get_mut().write_all(bytes.as_ref()).is_ok()
    }

    /// Each of `headers` ends in CRLF.
    pub fn send_post(&mut self, path: &str, headers: &str, body: impl AsRef<[u8]>) {
        let length = body.as_ref().len();
        let head =
            format!("POST {path} HTTP/1.1\r\nHost: localhost\r\n{headers}Content-Length: {length}\r\n\r\n");
        assert!(self.send(head) && self.send(body));
    }

    pub fn send_answer(&mut self, status: &str, headers: &str, body: &str) {
        self.send(format!("HTTP/1.1 {status}\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    pub fn start_stream(&mut self) {
        self.send("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n");
    }

    /// An empty chunk ends the body.
    pub fn send_chunk(&mut self, chunk: impl AsRef<[u8]>) -> bool {
        self.send([format!("{:x}\r\n", chunk.as_ref().len()).as_bytes(), chunk.as_ref(), b"\r\n"].concat())
    }

    pub fn read_head(&mut self) -> io::Result<Message> {
        let start = self.read_line()?.trim_end().to_owned();
        let mut head = String::new();
        while head != "\r\n" && !head.ends_with("\r\n\r\n") {
            head += &self.read_line()?;
        }
        let mut room = [httparse::EMPTY_HEADER; 32];
        let (_, headers) = httparse::parse_headers(head.as_bytes(), &mut room).unwrap().unwrap();
        let owned =
            |header: &httparse::Header| (header.name.into(), String::from_utf8_lossy(header.value).into());
        Ok(Message { start, headers: headers.iter().map(owned).collect(), body: Vec::new() })
    }

    /// Empty at the end of the body, and an error if the connection ends before that.
    pub fn read_chunk(&mut self) -> io::Result<Vec<u8>> {
        let (_, length) = httparse::parse_chunk_size(self.read_line()?.as_bytes()).unwrap().unwrap();
        let chunk = self.read_bytes(length as usize)?;
        self.read_line().map(|_| chunk)
    }

    /// What arrives of a chunked body, and whether that is all of it.
    pub fn read_stream(&mut self) -> (Vec<u8>, bool) {
        let mut body = Vec::new();
        loop {
            match self.read_chunk() {
                Ok(chunk) if !chunk.is_empty() => body.extend(chunk),
                Err(error) if error.kind() == ErrorKind::WouldBlock => panic!("the stream hangs"),
                end => return (body, end.is_ok()),
            }
        }
    }

    pub fn read_message(&mut self) -> io::Result<Message> {
        let head = self.read_head()?;
        let body = match head.header("content-length") {
            Some(length) => self.read_bytes(length.parse().unwrap())?,
            None if head.header("transfer-encoding").is_none() => Vec::new(),
            None => {
                Some(self.read_stream()).filter(|(_, is_whole)| *is_whole).ok_or(ErrorKind::UnexpectedEof)?.0
            }
        };
        Ok(Message { body, ..head })
    }

    /// Waits until the peer closes the connection.
    pub fn is_closed(&mut self) -> bool {
        self.read_line().is_err_and(|error| error.kind() != ErrorKind::WouldBlock)
    }

    fn read_bytes(&mut self, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        self.0.read_exact(&mut bytes).map(|()| bytes)
    }

    fn read_line(&mut self) -> io::Result<String> {
        let mut line = String::new();
        self.0.read_line(&mut line)?;
        if line.ends_with('\n') { Ok(line) } else { Err(ErrorKind::UnexpectedEof.into()) }
    }
}
