import { expect, test } from "vitest";
import { providerResult } from "../../src/mail/read/provider-result.ts";
import { isAligned } from "../../src/rfc/alignment.ts";

const from = "grok@agents.test";
const results = (value) => ({ name: "authentication-results", value });
const header = (name) => ({ name, value: "x" });
const dkimPass = "dkim=pass header.d=agents.test";

test.each([
  ["dmarc=pass (p=NONE sp=NONE) header.from=agents.test", "pass"],
  ["dkim=pass header.i=@mail.agents.test header.s=s1 header.b=ab/c+d==", "pass"],
  ['DKIM/1 = Pass (2048-bit (nested) key) header.d = "Agents.test"', "pass"],
  [`dkim=fail header.d=agents.test; ${dkimPass}`, "pass"],
  ['spf=pass (domain of "b=1@agents.test" designates) smtp.mailfrom="b=1@agents.test"', "pass"],
  ["spf=pass smtp.mailfrom=srs0=ab=cd@agents.test", "pass"],
  [`${dkimPass}; dmarc=fail header.from=agents.test`, "dmarc_fail"],
  ["none", "none"],
  ["dmarc=pass", "none"],
  ["dmarc=bestguesspass header.from=agents.test", "none"],
  ["dmarc=pass header.from=evil.test", "none"],
  ["dkim=pass header.d=agents.test.evil.test", "none"],
  ["dkim=pass header.d=evil.test header.i=@agents.test", "none"],
  ["dkim=pass header.d=evil.test header.d=agents.test", "none"],
  ["dkim=fail header.d=agents.test; dkim=pass header.d=evil.test", "none"],
  ["spf=pass smtp.helo=agents.test", "none"],
  ["spf=pass smtp.mailfrom= smtp.helo=a@agents.test", "none"],
  ['spf=pass smtp.mailfrom="a@agents.test"@evil.test', "none"],
  ['spf=pass reason="smtp.mailfrom=agents.test"', "none"],
  [`arc=pass (i=1; ${dkimPass})`, "none"],
  [`arc=pass (a \\); ${dkimPass} )`, "none"],
  [`spf=pass smtp.mailfrom="a\\"; ${dkimPass} x"@evil.test`, "none"],
  [`spf=pass (domain of "a); ${dkimPass} ("@evil.test designates) smtp.mailfrom=evil.test`, "none"],
  [`${dkimPass}; spf=none (unclosed`, "none"],
  ['spf=none (domain of "("@evil.test) smtp.mailfrom=evil.test; dmarc=fail (p=NONE)', "dmarc_fail"],
  [`${dkimPass} (dmarc=fail)`, "pass"],
])("%s is %s", (checks, verdict) => {
  expect(providerResult([header("received"), results(`mx.test; ${checks}`)], "mx.test", from)).toBe(verdict);
});

test.each([
  ["(a comment) MX.test 1", "mx.test", "pass"],
  ["mx.test.evil.test", "mx.test", "none"],
  ["a.mx.test", "mx.test", "none"],
  ["evil.test (mx.test)", "mx.test", "none"],
  ["", "", "none"],
  ["a.mx.test", "*.mx.test", "pass"],
  ["amx.test", "*.mx.test", "none"],
])("the id %j, when %j is expected, gives %s", (id, expected, verdict) => {
  expect(providerResult([results(`${id}; ${dkimPass}`)], expected, from)).toBe(verdict);
});

test("only the provider's leading block counts", () => {
  const verdict = (...headers) => providerResult([...headers, results(`mx.test; ${dkimPass}`)], "mx.test", from);
  expect(verdict(results("mx.test; iprev=pass"), results("mx.test; arc=none"))).toBe("pass");
  expect(verdict(results("mx.test; spf=none"), header("received"))).toBe("none");
  expect(verdict(results("mx.test; spf=none"), header("x-mailer"))).toBe("none");
  expect(verdict(results("mx.test; dkim=none"))).toBe("none");
  expect(verdict(results("other.test; spf=none"))).toBe("none");
  expect(verdict(results("mx.test; dmarc=fail"))).toBe("dmarc_fail");
});

test("a provider with an id for each check may put its notes between them", () => {
  const headers = [results("dmarc.mx.test; dmarc=none"), header("x-dmarc-info"), results(`dkim.mx.test; ${dkimPass}`)];
  expect(providerResult(headers, "*.mx.test", from)).toBe("pass");
});

test.each([
  ["example.co.uk", "a@mail.example.co.uk", true],
  ["xn--bcher-kva.example", "a@Bücher.example", true],
  ["other.co.uk", "a@example.co.uk", false],
  ["co.uk", "a@example.co.uk", false],
  ["evil.github.io", "a@good.github.io", false],
  ["evil.onmicrosoft.com", "a@good.onmicrosoft.com", false],
  ["agents.test/x.evil.test", from, false],
  ["", "a@", false],
])("%s aligned with %s: %s", (domain, address, aligned) => {
  expect(isAligned(domain, address)).toBe(aligned);
});
