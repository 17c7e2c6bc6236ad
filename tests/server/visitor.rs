//! Someone who uses a server, by its pages and by its API.

use crate::common::{PATIENCE, wait_until};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use judge::internal::archive::{UnpackLimits, ZipBuilder, files_in_zip};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Cursor};
use ureq::http::{HeaderMap, Request, Response};

#[derive(Clone)]
pub struct Visitor {
    agent: ureq::Agent,
    pub address: String,
    pub headers: BTreeMap<&'static str, String>,
    pub form_token: String,
    /// The one that the shorter functions mean.
    pub contest: String,
}

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
}

pub fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipBuilder::new(Cursor::new(Vec::new()));
    files.iter().for_each(|(name, text)| zip.add(name, text.as_bytes(), false).unwrap());
    zip.finish().unwrap().into_inner()
}

pub fn submission(problem: &str, language: &str, files: &[(&str, &str)]) -> Value {
    json!({"problem_id": problem, "language_id": language, "files": [{"data": STANDARD.encode(zip_of(files))}]})
}

impl Visitor {
    pub fn new(address: &str) -> Self {
        let config =
            ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        let agent = config.timeout_global(Some(PATIENCE / 5)).build().into();
        Self {
            agent,
            address: address.into(),
            headers: BTreeMap::new(),
            form_token: String::new(),
            contest: "cup".into(),
        }
    }

    pub fn with_password(mut self, username: &str, password: &str) -> Self {
        self.headers.insert(
            "authorization",
            format!("Basic {}", STANDARD.encode(format!("{username}:{password}"))),
        );
        self
    }

    pub fn with_header(&self, name: &'static str, value: &str) -> Self {
        let mut other = self.clone();
        other.headers.insert(name, value.into());
        other
    }

    pub fn at(&self, contest: &str) -> Self {
        Self { contest: contest.into(), ..self.clone() }
    }

    pub fn log_in(&mut self, username: &str, password: &str) -> Answer {
        let answer = self.post("/login", &[("username", username), ("password", password)]);
        if answer.status == 303 {
            self.keep_session(&answer);
            *self = self.clone().with_password(username, password);
        }
        answer
    }

    pub fn keep_session(&mut self, answer: &Answer) {
        self.headers
            .insert("cookie", answer.header("set-cookie").split(';').next().unwrap().into());
        self.form_token = self.get("/account").find("name=\"token\" value=\"(\\w+)\"");
    }

    fn open(
        &self,
        method: &str,
        path: &str,
        kind: &str,
        body: Vec<u8>,
    ) -> Result<Response<ureq::Body>, ureq::Error> {
        let mut request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.address))
            .header("content-type", kind);
        for (name, value) in &self.headers {
            request = request.header(*name, value);
        }
        self.agent.run(request.body(body).unwrap())
    }

    /// `None` if the server has gone.
    pub fn try_send(&self, method: &str, path: &str, kind: &str, body: Vec<u8>) -> Option<Answer> {
        let (head, mut body) = self.open(method, path, kind, body).ok()?.into_parts();
        Some(Answer {
            status: head.status.as_u16(),
            headers: head.headers,
            bytes: body.read_to_vec().ok()?,
        })
    }

    pub fn get(&self, path: &str) -> Answer {
        self.try_send("GET", path, "text/plain", Vec::new()).unwrap()
    }

    pub fn post(&self, path: &str, fields: &[(&str, &str)]) -> Answer {
        let mut form = form_urlencoded::Serializer::new(String::new());
        let form = form.extend_pairs(fields).append_pair("token", &self.form_token).finish();
        self.try_send("POST", path, "application/x-www-form-urlencoded", form.into_bytes()).unwrap()
    }

    pub fn upload(&self, path: &str, fields: &[(&str, &str)], files: &[(&str, &[u8])]) -> Answer {
        let part = |names: String, contents: &[u8]| {
            [
                format!("--BOUNDARY\r\nContent-Disposition: form-data; {names}\r\n\r\n").as_bytes(),
                contents,
                b"\r\n",
            ]
            .concat()
        };
        let token = [("token", self.form_token.as_str())];
        let texts = fields
            .iter()
            .chain(&token)
            .flat_map(|(name, text)| part(format!("name=\"{name}\""), text.as_bytes()));
        let files = files
            .iter()
            .flat_map(|(name, bytes)| part(format!("name=\"file\"; filename=\"{name}\""), bytes));
        let body = texts.chain(files).chain(*b"--BOUNDARY--\r\n").collect();
        self.try_send("POST", path, "multipart/form-data; boundary=BOUNDARY", body).unwrap()
    }

    pub fn page(&self, end: &str) -> Answer {
        self.get(&format!("/c/{}{end}", self.contest))
    }

    pub fn act(&self, end: &str, fields: &[(&str, &str)]) -> Answer {
        self.post(&format!("/c/{}{end}", self.contest), fields)
    }

    #[track_caller]
    pub fn control(&self, action: &str) {
        self.act("/control", &[("action", action)]).has_status(303);
    }

    pub fn api_path(&self, end: &str) -> String {
        format!("/api/contests/{}/{end}", self.contest)
    }

    #[track_caller]
    pub fn api(&self, end: &str) -> Value {
        self.get(&self.api_path(end)).has_status(200).json()
    }

    #[track_caller]
    pub fn list(&self, end: &str) -> Vec<Value> {
        self.api(end).as_array().unwrap().clone()
    }

    pub fn send_json(&self, method: &str, end: &str, body: &Value) -> Answer {
        self.try_send(
            method,
            &self.api_path(end),
            "application/json",
            body.to_string().into_bytes(),
        )
        .unwrap()
    }

    pub fn try_submit(&self, problem: &str, source: &str) -> Answer {
        self.send_json("POST", "submissions", &submission(problem, "c", &[("a.c", source)]))
    }

    /// Returns its id.
    #[track_caller]
    pub fn submit(&self, problem: &str, source: &str) -> String {
        self.try_submit(problem, source).has_status(201).json()["id"].as_str().unwrap().into()
    }

    pub fn judgement(&self, submission: &str) -> Value {
        let mut current = None;
        wait_until("it is judged", || {
            let all = self.list(&format!("judgements?submission_id={submission}"));
            current = all.into_iter().find(|judgement| judgement["current"] == true);
            current.is_some()
        });
        current.unwrap()
    }

    /// Submits, checks the verdict, and returns the submission's id.
    #[track_caller]
    pub fn expect(&self, problem: &str, source: &str, verdict: &str) -> String {
        let id = self.submit(problem, source);
        let found = self.judgement(&id)["judgement_type_id"].clone();
        assert_eq!(found, verdict, "{}", self.api(&format!("submissions/{id}/report")));
        id
    }

    /// As in `1 ann 2 20`: each team's rank, id, problems solved and minutes of penalty.
    pub fn ranking(&self) -> Vec<String> {
        let row = |row: &Value| {
            let minutes = row["score"]["total_time"]
                .as_str()
                .unwrap()
                .split(':')
                .nth(1)
                .unwrap()
                .parse::<u32>()
                .unwrap();
            format!(
                "{} {} {} {minutes}",
                row["rank"],
                row["team_id"].as_str().unwrap(),
                row["score"]["num_solved"]
            )
        };
        self.api("scoreboard")["rows"].as_array().unwrap().iter().map(row).collect()
    }

    pub fn feed(&self, query: &str) -> impl Iterator<Item = Value> + use<> {
        let response = self
            .open("GET", &self.api_path(&format!("event-feed{query}")), "text/plain", Vec::new())
            .unwrap();
        assert_eq!(response.status(), 200);
        let lines = BufReader::new(response.into_body().into_reader()).lines().map(Result::unwrap);
        lines.filter(|line| !line.is_empty()).map(|line| serde_json::from_str(&line).unwrap())
    }
}

impl Answer {
    /// Of a zip file, the names and contents of its files.
    pub fn text(&self) -> String {
        if !self.bytes.starts_with(b"PK") {
            return String::from_utf8_lossy(&self.bytes).into_owned();
        }
        let files = files_in_zip(&self.bytes, UnpackLimits { bytes: 1 << 24, entries: 1000 })
            .unwrap()
            .unwrap();
        files
            .iter()
            .map(|(name, bytes)| format!("{name}\n{}\n", String::from_utf8_lossy(bytes)))
            .collect()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.bytes).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// The first group of `pattern`.
    #[track_caller]
    pub fn find(&self, pattern: &str) -> String {
        let text = self.text();
        regex::Regex::new(pattern)
            .unwrap()
            .captures(&text)
            .unwrap_or_else(|| panic!("no {pattern} in {text}"))[1]
            .into()
    }

    #[track_caller]
    pub fn has_status(&self, status: u16) -> &Self {
        assert_eq!(self.status, status, "{}", self.text());
        self
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.text().contains(text), "{text:?} is not in {}", self.text());
        self
    }

    #[track_caller]
    pub fn lacks(&self, text: &str) -> &Self {
        assert!(!self.text().contains(text), "{text:?} is in {}", self.text());
        self
    }
}
