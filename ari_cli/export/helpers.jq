def fail($reason): error("\(tojson[:60]) \($reason)");

def otherwise(first; second): [first] as $made | if $made == [] then second else $made[0] end;

def or_else(first; second): otherwise(first; second);

def required(f): otherwise(f; error("the record holds nothing that the mapping carries"));

def among($list): . as $value | any($list[]; . == $value);

def unless_null(f): if . == null then . else f end;

def keeps_digits: (9007199254740993 | tojson) == "9007199254740993";

def exact:
  if keeps_digits or all(.. | numbers; fabs < 9007199254740992) then .
  else fail("holds a number that jq 1.6 may have rounded; use jq 1.7 or later") end;

def record($types; f):
  if type | among($types) then f
  elif type == "object" then [.] | f | if type == "array" and length == 1 then .[0] else . end
  else fail("is not a record of the source schema") end;

def field($name): objects | select(has($name)) | .[$name];

def element($position): arrays | select(-length <= $position and $position < length) | .[$position];

def having(f; $text): arrays | map(select([f | to_text] == [$text]));

def meeting(f; $wanted): arrays | map(select([f] == [$wanted]));

def sole: arrays | if length > 1 then fail("has several elements for one place") else .[] end;

def unwrapped: if type == "array" then sole else . end;

def not_null: values;

def remnant($types):
  select((type | among($types)) and (type != "object" or . == {})
    or (type == "number" and . == floor and ("integer" | among($types))));

def members(f): reduce f as $member ({}; . + $member);

def nonempty: select(length > 0);

def completed($blanks): . + $blanks + .;

def provided(f): f;

def slots:
  nonempty | [range(length) as $at | otherwise(field("\($at)"); fail("has a gap, so positions would shift"))];

def merged_with($other):
  if type == "object" and ($other | type) == "object"
  then reduce ($other | to_entries[]) as {$key, $value} (.;
    .[$key] = if has($key) then .[$key] | merged_with($value) else $value end)
  elif . == $other then . else fail("has two values for one place") end;

def overlaid_with($other):
  if type == "array" and ($other | type) == "array"
  then ([length, ($other | length)] | min) as $both
    | [range($both) as $at | .[$at] | merged_with($other[$at])] + .[$both:] + $other[$both:]
  else merged_with($other) end;

def merged($by_position):
  nonempty | [.[]]
  | reduce .[1:][] as $form (.[0]; if $by_position then overlaid_with($form) else merged_with($form) end);

def marked($marks):
  if type == "object" then . as $made | $marks | merged_with($made) else fail("is no object") end;

def concatenated:
  nonempty | [.[] | values]
  | if length < 2 or all(type == "array") then add else fail("has two values for one place") end;

def of_branch($other_keys; $tags):
  . as $value | select(type == "array" or (type == "object" and all(keys[]; among($other_keys) | not)
    and all($tags[]; . as $tag | $value | (has($tag.key) | not) or (.[$tag.key] | tostring | among($tag.texts)))));

def joined($separators):
  nonempty | [to_entries[] | select(.value | type == "string") | $separators[.key | tonumber], .value]
  | .[1:] | add;

def in_place(f; $blank): otherwise(f; unless_null($blank // fail("gives nothing, so elements would shift")));

def each_item(f; $blank): arrays | map(in_place(f; $blank));

def each_made(f): arrays | map(f) | nonempty;

def each_value(f; $blank; $named):
  objects | with_entries(select(.key | among($named) | not) | .value |= in_place(f; $blank));

def spreading(f; carried):
  [f] as $made
  | if ($made[0] | length) == 0 and (carried | length) > 0
    then carried | fail("goes into each element of a list, and there is none") else $made[] end;

def as_list: unless_null(if type == "array" then . else [.] end);

def items(f): def deep: if type == "array" then map(deep) else f end; deep;

def joined_items($separator):
  unless_null(
    if type == "array" and all(type == "string" and ($separator == "" or (split($separator) | length) < 2))
    then join($separator) else fail("cannot be joined without loss") end);

def pieces($separator): unless_null(if type == "string" then split($separator) else fail("is not text") end);

def piece($separator; $position; $rest):
  unless_null(
    pieces($separator) | if . == [] then [""] else . end | select($position < length)
    | if $rest then .[$position:] | join($separator) else .[$position] end);

def number_parts:
  capture("^(?<sign>-?)(?<whole>[0-9]+)[.]?(?<fraction>[0-9]*)[eE]?[+]?(?<exponent>-?[0-9]*)")
  | {sign, digits: (.whole + .fraction),
     exponent: ((if .exponent == "" then 0 else .exponent | tonumber end) - (.fraction | length))};

def zeros: [range(.) | "0"] | add // "";

def written_out:
  .exponent as $exponent | .sign + (
    if $exponent >= 0 then .digits + (if .digits == "0" then "" else $exponent | zeros end)
    else (1 - $exponent - (.digits | length) | zeros) + .digits | .[:$exponent] + "." + .[$exponent:] end);

def fits_double: number_parts | (.digits | test("^0*[0-9]{0,15}0*$")) and (.exponent | fabs) < 280;

def to_text:
  if type == "string" then . elif type == "boolean" then tojson
  else numbers | exact | tojson | if test("[eE]") then number_parts | written_out else . end end;

def spells_number: test("\\A-?(0|[1-9][0-9]*)([.][0-9]+)?([eE][-+]?[0-9]+)?\\z");

def to_number:
  if type == "number" then . elif type == "boolean" then (if . then 1 else 0 end)
  else strings | select(spells_number)
    | select(keeps_digits or fits_double or (tonumber | tojson) == .) | tonumber end;

def to_integer:
  to_number | to_text | select(test("^-?[0-9]+([.]0+)?$")) | split(".")[0] | tonumber;

def to_boolean:
  if type == "string" then ascii_downcase | sub("Í"; "í") | sub("Ì"; "ì") | sub("Ã"; "ã") else . end
  | if among(["true", "t", "yes", "y", "1", 1,
      "ja", "oui", "si", "sí", "sì", "sim", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"]) then true
    else select(among(["false", "f", "no", "n", "0", 0,
      "nein", "non", "não", "nao", "nee", "falsch", "faux", "falso", "onwaar"])) | false end;

def cast($types):
  if . == null or (type | among($types)) then .
  else otherwise(
    first($types[] as $type
      | if $type == "integer" then to_integer elif $type == "number" then to_number
        elif $type == "boolean" then to_boolean elif $type == "string" then to_text else empty end);
    fail("cannot become \($types | join(" or ")) without loss")) end;

def entry_of($table):
  # 1.0 finds the key 1, unless it has a key of its own.
  first((to_text, (numbers | to_text | sub("[.]0+$"; ""))) as $key | $table | field($key));

def looked_up($table): unless_null(otherwise(entry_of($table); fail("has no counterpart")));

def looked_up_or($table; $fallback): unless_null(otherwise(entry_of($table); $fallback));

def respelled($table):
  if type != "string" then .
  else $table[gsub("(?<=[^\\W\\d_])[-_. /]+(?=[^\\W_])|(?<=\\d)[-_. /]+(?=[^\\W\\d_])"; "") | ascii_downcase] // . end;

def scaled($factor; $exponent):
  unless_null(otherwise(
    select(type != "boolean") | to_number | to_text | number_parts
    | ((.sign + .digits | tonumber) * $factor) as $product | select($product | fabs < 9007199254740992)
    | {sign: (if $product < 0 then "-" else "" end), digits: ($product | fabs | tojson),
       exponent: (.exponent + $exponent)}
    | written_out | to_number;
    fail("cannot be scaled exactly")));

def skip_inputs: try (inputs | empty) catch skip_inputs;

def later_records:
  # After broken JSON, what follows may be only a part of a record.
  try (inputs | {value: .}) catch ({reason: "\(.); nothing after it was read"}, skip_inputs);

def failure_report:
  if .read == 1 then .reasons[0].reason
  else "\(.failed) of \(.read) records failed" + (.reasons | map("\n  record \(.number): \(.reason)") | add) end;

def each_record(f):
  # jq's exit status tells only of its last input. So this reads all the others itself, and fails at the end.
  # A library binding offers no further inputs, and gets the result or the error of its one record.
  foreach ({value: .}, later_records, null) as $next (
    {read: 0, failed: 0, reasons: []};
    if $next == null then .
    else
      .read += 1
      | .last = ($next | if has("value") then [try {made: [.value | f]} catch {reason: .}][0] else . end)
      | if .last | has("made") then .
        else .failed += 1 | .reasons = (.reasons + [.last + {number: .read}])[:20] end
    end;
    if $next != null then (.last.made // [])[] elif .failed > 0 then error(failure_report) else empty end);
