//! A request as the scripted model received it.

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Agent,
    Compaction,
    Title,
    /// One of `te`'s own calls.
    Side,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub kind: Kind,
    pub session: String,
    pub body: Value,
    /// Misses, hits and output; `None` for an HTTP error.
    pub billed: Option<[usize; 3]>,
}

impl Request {
    pub fn tools(&self) -> Vec<&str> {
        self.body["tools"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|tool| tool["name"].as_str().unwrap())
            .collect()
    }

    pub fn effort(&self) -> Option<&str> {
        self.body["output_config"]["effort"].as_str()
    }

    pub fn system(&self) -> &str {
        self.body["system"].as_str().unwrap_or_default()
    }

    pub fn messages(&self) -> &[Value] {
        self.body["messages"].as_array().unwrap()
    }

    /// Every text in the messages, tool results included.
    pub fn texts(&self) -> Vec<&str> {
        fn gather<'a>(value: &'a Value, texts: &mut Vec<&'a str>) {
            texts.extend(value["text"].as_str().or(value["content"].as_str()));
            value["content"]
                .as_array()
                .into_iter()
                .flatten()
                .for_each(|inner| gather(inner, texts));
        }
        let mut texts = Vec::new();
        self.messages()
            .iter()
            .for_each(|message| gather(message, &mut texts));
        texts
    }

    pub fn texts_with(&self, part: &str) -> Vec<&str> {
        self.texts()
            .into_iter()
            .filter(|text| text.contains(part))
            .collect()
    }

    /// The text of the newest tool result.
    pub fn last_result(&self) -> String {
        let results = self
            .messages()
            .iter()
            .flat_map(|message| blocks(message, "tool_result"));
        let result = results.last().unwrap();
        let texts = blocks(result, "text").filter_map(|block| block["text"].as_str());
        result["content"]
            .as_str()
            .into_iter()
            .chain(texts)
            .collect()
    }

    pub fn prompt_tokens(&self) -> usize {
        self.billed.map_or(0, |[miss, hit, _]| miss + hit)
    }

    pub fn prefix_bytes(&self) -> usize {
        self.system().len() + self.body["tools"].to_string().len()
    }

    pub(super) fn prompt(&self) -> String {
        [
            &self.body["model"],
            &self.body["output_config"]["effort"],
            &self.body["system"],
            &self.body["tools"],
        ]
        .into_iter()
        .chain(self.messages())
        .map(Value::to_string)
        .collect()
    }
}

pub(super) fn blocks<'a>(message: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    let blocks = message["content"].as_array().into_iter().flatten();
    blocks.filter(move |block| block["type"] == kind)
}
