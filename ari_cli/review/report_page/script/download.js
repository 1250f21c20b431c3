// The answers as the file that `ari review --answers` reads.

function answerLine(item) {
  const { pair, comment } = answerTo(item);
  const line = { kind: "answer", source: item.source, target: item.target, seen: item.seen };
  line.decision = decisionOn(item);
  if (pair) {
    const fillers = items.filter((other) => other.target === pair[TARGET] && movesValues(other));
    Object.assign(line, { pair, replaces: fillers.map((filler) => filler.seen).filter(Boolean) });
  }
  return { ...line, comment: comment?.trim() || undefined };
}

function downloadAnswers() {
  const answered = items.filter(isAnswered);
  if (!answered.length) {
    announce("There are no answers to download yet.");
    return;
  }
  const lines = [{ kind: "header", artifact: "answers", version: 1 }, ...answered.map(answerLine)];
  const file = new Blob(
    lines.map((line) => `${JSON.stringify(line)}\n`),
    { type: "application/jsonl" },
  );
  const name = `${mapping.file.replace(/\.jsonl$/, "")}.answers.jsonl`;
  Object.assign(element("a"), { href: URL.createObjectURL(file), download: name }).click();
  announce(
    `Downloaded ${counted(answered.length, "answer")} as ${name}. Send it to whoever gave you this page.`,
  );
}
