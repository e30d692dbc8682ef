// The words, in many languages, which show that a number or a link is a sign-in secret.

export const MASK = "[masked]";

// Each list has `|` between phrases, and a line or two for each group of languages.

/** Names for a one-time code. */
export const codeNames = `
  verification code | security code | confirmation code | authentication code | authorization code | access code |
  activation code | validation code | login code | log in code | sign in code | signin code | recovery code | backup code |
  reset code | single use code | one time code | one time password | one time pin |
  temporary password | passcode | otp | 2fa | mfa | two factor | two step |
  2 step | steam guard | verification pin | verification number |
  bestätigungscode | sicherheitscode | verifizierungscode | anmeldecode | einmalcode | einmalpasswort | einmalkennwort |
  zugangscode | prüfcode | verificatiecode | beveiligingscode | inlogcode | bevestigingscode | eenmalige code |
  code de vérification | code de sécurité | code de confirmation | code de connexion | code de validation | usage unique |
  código de verificación | código de seguridad | código de confirmación | código de acceso | un solo uso |
  código de verificação | código de segurança | código de confirmação | código de acesso | uso único |
  codice di verifica | codice di sicurezza | codice di conferma | codice di accesso | monouso |
  verifieringskod | engångskod | säkerhetskod | bekræftelseskode | bekreftelseskode | engangskode | vahvistuskoodi |
  kod weryfikacyjny | kod jednorazowy | kod logowania | ověřovací kód | doğrulama kodu | doğrulama kodunuz | güvenlik kodu |
  код подтверждения | проверочный код | одноразовый | код для входа | код безопасности | код підтвердження |
  kode verifikasi | mã xác minh | mã xác thực | رمز التحقق | קוד אימות | קוד האימות | सत्यापन कोड | รหัสยืนยัน |
  認証コード | 確認コード | 認証番号 | ワンタイム | セキュリティコード | パスコード | 验证码 | 驗證碼 | 校验码 | 动态密码 |
  인증번호 | 인증 번호 | 인증 코드 | 인증코드 | 확인 코드 | 보안 코드`;

/** These name a one-time code only sometimes. */
export const codeWords =
  "code | codes | pin | tan | código | codigo | codice | kod | kode | koodi | kód | код | コード | 코드";

/** What such a code or link is for. */
export const purposes = `
  sign in | signin | signing in | log in | login | logging in | log you in | verify your | confirm your email | magic link |
  reset your password | reset password | password reset | new password | activate your account |
  anmelden | anzumelden | anmeldung | einloggen | passwort zurück | inloggen | in te loggen |
  vous connecter | se connecter | réinitialiser | iniciar sesión | inicia sesión | restablecer | fazer login | redefinir |
  accedere | reimposta | войти | для входа | сброс | ログイン | サインイン | 再設定 | 登录 | 登入 | 重置密码 | 로그인 | 재설정`;

/** Before a number or the word "code", these show that it is no sign-in code, as in "order 481516" or "zip code". */
export const otherLabels = `
  order | invoice | booking | reservation | flight | ticket | case | ref | reference | tracking | parcel | customer | account no |
  account number | ending in | ending | zip | post | postal | postcode | area | country | dialing | sort | bank | swift | tax |
  promo | promotional | discount | coupon | voucher | referral | product | item | sku | error | status | exit | source |
  dress | billing | project | cost | phone | tel | fax | call | call us at | call us on | text | ext | suite | room | box | total |
  amount | price | version | build | port | bestellung | bestellnummer | rechnung | plz | telefon | commande | facture |
  erreur | pedido | factura | descuento | ordine | fattura | fiscale | заказ | заказа | ошибки | 注文番号 | 郵便番号 | 订单号 | 주문번호`;

/** Between a code's name and the code. */
export const copulas =
  "is | ist | lautet | est | es | é | è | är | er | on | to | adalah | là | هو | は | 为 | 為 | 是 | 는 | 은";

/** After a number, these make it an amount. */
export const measures = `usd | eur | gbp | chf | jpy | inr | dollars | euros | euro | kr | zł | руб | 円 | 元 | 원 | 年 | 년 |
  seconds | minutes | hours | days | points | lines | users | times`;

/** A pattern's source for any phrase of a list, as a whole word where the script has spaces. */
export function oneOf(list: string): string {
  const phrases = list.split("|").map((phrase) => phrase.trim().replaceAll(" ", "[\\s‑-]{1,2}"));
  return `(?<![a-z](?=[a-z]))(?:${phrases.toSorted((a, b) => b.length - a.length).join("|")})(?!(?<=[a-z])[a-z])`;
}
