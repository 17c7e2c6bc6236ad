//! Requests to a server's API.

use crate::cancel::Cancel;
use crate::error::{Context, Error, Result};
use serde::de::DeserializeOwned;
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Duration;
use ureq::http::{Method, Request};
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const TIMEOUT: Duration = Duration::from_secs(120);
const MAX_REPLY_BYTES: u64 = 256 << 20;
const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(50);

pub struct Connection {
    agent: ureq::Agent,
    /// As in `https://example.org`.
    pub address: String,
    authorization: String,
    pub cancel: Cancel,
}

impl Connection {
    pub fn new(address: &str, authorization: String, cancel: &Cancel) -> Result<Self> {
        #[allow(deprecated, reason = "the other provider adds minutes of C to every build")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let mut tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider);
        // A club's own certificate authority is named as it is for curl and Python.
        if let Some(file) =
            std::env::var_os("SSL_CERT_FILE").filter(|_| address.starts_with("https:"))
        {
            let text = std::fs::read(&file).at(Path::new(&file))?;
            let certificate =
                |item| if let PemItem::Certificate(one) = item { Some(one) } else { None };
            tls = tls.root_certs(RootCerts::new_with_certs(
                &parse_pem(&text).flatten().filter_map(certificate).collect::<Vec<_>>(),
            ));
        }
        let mut config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            // A redirect must not carry a password or a source somewhere else.
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_global(Some(TIMEOUT));
        if ["//localhost", "//127.", "//[::1]"].iter().any(|host| address.contains(host)) {
            config = config.proxy(None);
        }
        Ok(Self {
            agent: config.build().into(),
            address: address.into(),
            authorization,
            cancel: cancel.clone(),
        })
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        self.decode(&self.send(Method::GET, path, Vec::new())?)
    }

    pub fn post<T: DeserializeOwned>(&self, path: &str, body: &serde_json::Value) -> Result<T> {
        self.decode(&self.send(Method::POST, path, body.to_string().into_bytes())?)
    }

    fn decode<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T> {
        serde_json::from_slice(bytes).map_err(|_| {
            Error::new(format!("{} does not answer as `judge serve` does", self.address))
        })
    }

    /// An error is of the machine if the server could not be reached, or could not do it just now.
    pub fn send(&self, method: Method, path: &str, body: Vec<u8>) -> Result<Vec<u8>> {
        let address = &self.address;
        let request = Request::builder()
            .method(method)
            .uri(format!("{address}/api/{path}"))
            .header("authorization", &self.authorization)
            .header("content-type", "application/json")
            .body(body)
            .map_err(|_| {
                Error::new(format!("{address} is not an address such as http://192.168.1.5:8080"))
            })?;
        let (sender, receiver) = mpsc::channel();
        let agent = self.agent.clone();
        // On a thread of its own, so that Ctrl-C need not wait for a silent server.
        let exchange = move || {
            let mut response = agent.run(request)?;
            Ok::<_, ureq::Error>((
                response.status(),
                response.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_vec()?,
            ))
        };
        std::thread::Builder::new()
            .spawn(move || sender.send(exchange()))
            .doing("start a thread")?;
        let answered = loop {
            self.cancel.check()?;
            if let Ok(answered) = receiver.recv_timeout(CANCEL_CHECK_INTERVAL) {
                break answered;
            }
        };
        let (status, bytes) =
            answered.map_err(|error| Error::machine(format!("cannot reach {address}: {error}")))?;
        if status.is_success() {
            return Ok(bytes);
        }
        let reply: serde_json::Value = serde_json::from_slice(&bytes).unwrap_or_default();
        let message = reply["message"]
            .as_str()
            .map_or_else(|| format!("{address} answered {status}"), String::from);
        Err(if status.is_server_error() { Error::machine(message) } else { Error::new(message) })
    }
}
