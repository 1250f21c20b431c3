def day_number($year; $month; $day):
  # Days since 1970. By arithmetic, because jq's own date functions depend on the process's time zone.
  # Here a year starts in March, so that a leap day comes last and every five months have 153 days.
  (if $month < 3 then $year - 1 else $year end) as $years
  | (($years / 4 | floor) - ($years / 100 | floor) + ($years / 400 | floor)) as $leap_days
  | ((153 * (($month + 9) % 12) + 2) / 5 | floor) as $days_before_month
  | 365 * $years + $leap_days + $days_before_month + $day - 719469;

def calendar_date:
  # The inverse of day_number. 400 years have 146097 days, and 4 years have 1461.
  (. + 719468) as $days
  | ((4 * $days + 3) / 146097 | floor) as $centuries
  | ($days - (146097 * $centuries / 4 | floor)) as $day_of_century
  | ((4 * $day_of_century + 3) / 1461 | floor) as $years
  | ($day_of_century - (1461 * $years / 4 | floor)) as $day_of_year
  | ((5 * $day_of_year + 2) / 153 | floor) as $months
  | {year: (100 * $centuries + $years + (if $months >= 10 then 1 else 0 end)),
     month: (($months + 2) % 12 + 1),
     day: ($day_of_year - ((153 * $months + 2) / 5 | floor) + 1)};

def remainder($unit): . - (. / $unit | floor) * $unit;

def padded($width): tostring | ($width - length | zeros) + .;

def without_last_zeros: sub("0+$"; "");

def complement:
  # The digits of 1 - 0.DIGITS. 48 is the code of the digit 0.
  explode | map(9 - (. - 48)) | .[length - 1] += 1 | map(. + 48) | implode;

def refuse($reason): .given | fail($reason);

def within_calendar:
  if -62135596800 <= .seconds and .seconds < 253402300800 then .
  else refuse("is not a date within the years 1 to 9999") end;

def with_true_leap_second($period):
  if .leap and (.seconds - .offset + 1 | remainder($period)) != 0 then refuse("is no leap second") else . end;

def count_parts:
  otherwise(select(type != "boolean") | to_text | select(spells_number) | number_parts; fail("is not a number")) as $parts
  | if ($parts.exponent | fabs) > 4000 then fail("is not a date within the years 1 to 9999")
    elif type == "number" and . != floor and ($parts.digits | test("[1-9][0-9]{16}")) and (keeps_digits | not)
    then fail("may have been rounded by jq 1.6; use jq 1.7 or later")
    else $parts end;

def read_epoch($places):
  unless_null(
    . as $given | count_parts | .sign as $sign
    | .sign = "" | .exponent -= $places | written_out | split(".")
    | (.[0] | tonumber) as $whole | (.[1] // "" | without_last_zeros) as $fraction
    | if $sign == "" then {seconds: $whole, fraction: $fraction}
      elif $fraction == "" then {seconds: (0 - $whole), fraction: ""}
      else {seconds: (-1 - $whole), fraction: ($fraction | complement)} end
    | . + {given: $given, offset: 0, leap: false} | within_calendar);

def read_days:
  unless_null(
    read_epoch(0) | if .fraction == "" then .seconds *= 86400 else refuse("is not a whole count of days") end
    | within_calendar);

def read_date($pattern; $letters):
  unless_null(
    . as $given
    | [to_text | match($pattern).captures[].string]
    | if . == [] then $given | fail("is not a date of the expected form") else . end
    | ([to_entries[] | {($letters[.key:.key + 1]): .value}] | add) as $part
    | def part($letter): "0" + $part[$letter] | tonumber;
      {year: part("Y"), month: part("m"), day: part("d")} as $date
    | day_number($date.year; $date.month; $date.day) as $days
    | if ($days | calendar_date) != $date or part("H") > 23 or part("M") > 59 or part("S") > 60
      then $given | fail("is not a date of the expected form") else . end
    | (part("h") * 3600 + part("i") * 60) as $offset
    | {given: $given,
       seconds: ($days * 86400 + part("H") * 3600 + part("M") * 60 + ([part("S"), 59] | min)),
       fraction: ($part.f // "" | without_last_zeros),
       offset: (if $part.z == "-" then 0 - $offset else $offset end),
       leap: (part("S") == 60)}
    # A leap second ends a day of UTC. Where the offset is unknown, that is some quarter of an hour.
    | with_true_leap_second(if $part | has("z") then 86400 else 900 end) | within_calendar);

def in_utc: unless_null(with_true_leap_second(86400) | .seconds -= .offset | .offset = 0 | within_calendar);

def without_offset: unless_null(if .offset == 0 then . else refuse("would lose its offset") end);

def whole($unit):
  unless_null(
    if .fraction == "" and (.seconds | remainder($unit)) == 0 then .
    else refuse("would lose a part of its time") end);

def write_epoch($places; $cut):
  unless_null(
    if $cut then .fraction |= (.[:$places] | without_last_zeros)
    elif .leap then refuse("is a leap second, which a count since 1970 cannot hold")
    else . end
    | . as $moment | (.seconds - .offset) as $seconds
    | if $seconds >= 0 then {sign: "", digits: "\($seconds)\(.fraction)"}
      elif .fraction == "" then {sign: "-", digits: "\(0 - $seconds)"}
      else {sign: "-", digits: "\(-1 - $seconds)\(.fraction | complement)"} end
    | .exponent = $places - ($moment.fraction | length)
    | .digits |= sub("^0+(?=[0-9])"; "")
    | otherwise(written_out | to_number; $moment | refuse("needs more digits than jq 1.6 keeps; use jq 1.7 or later")));

def write_days: unless_null(.seconds / 86400 | floor);

def write_date($pattern):
  unless_null(
    (write_days | calendar_date) as $date | (.seconds | remainder(86400)) as $time
    | {Y: $date.year, m: $date.month, d: $date.day, H: ($time / 3600 | floor), M: ($time % 3600 / 60 | floor),
       S: (if .leap then 60 else $time % 60 end)} as $part
    | $pattern | split("%")
    | reduce .[1:][] as $piece (.[0];
        $piece[:1] as $letter | . + ($part[$letter] | padded(if $letter == "Y" then 4 else 2 end)) + $piece[1:]));

def write_instant:
  unless_null(
    (.fraction | length) as $length | (.offset / 60 | fabs) as $minutes
    # Milliseconds, microseconds and nanoseconds are written in full.
    | (if $length < 9 then (9 - $length) % 3 else 0 end | zeros) as $filling
    | write_date("%Y-%m-%dT%H:%M:%S")
      + (if $length == 0 then "" else "." + .fraction + $filling end)
      + (if .offset == 0 then "Z"
         else (if .offset < 0 then "-" else "+" end) + "\($minutes / 60 | floor | padded(2)):\($minutes % 60 | padded(2))" end));
