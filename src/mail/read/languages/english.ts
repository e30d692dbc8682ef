// The phrase table for English.

import type { Language } from "./language.ts";

export const english: Language = {
  replyPrefix: "re",
  forwardPrefix: "fw|fwd|forward",
  on: "on|at|in a message dated|quoting",
  wrote: "wrote|writes|said|has written|quoting",
  original:
    "original message|original email|original mail|original appointment|reply message|previous message|" +
    "replied message|quoted message|original",
  forwarded:
    "forwarded message|begin forwarded message|forwarded email|forwarded mail|forwarded by|" +
    "start of forwarded message",
  from: "from|sender",
  to: "to|cc|bcc|reply-to|reply to",
  date: "date",
  sent: "sent|sent on|sent at|date sent",
  subject: "subject",
  closing:
    "thanks|thank you|many thanks|thanks again|thanks and regards|thanks & regards|regards|best|best regards|" +
    "kind regards|kindest regards|warm regards|warmest regards|with regards|best wishes|all the best|warmly|" +
    "cheers|sincerely|yours|yours sincerely|sincerely yours|yours truly|yours faithfully|respectfully|" +
    "cordially|take care|talk soon|br|rgds|thx",
  noticeOpening:
    "this email|this e-mail|this message|this communication|this transmission|this electronic|this mail|" +
    "the information|the content|the contents|information in this|information contained|confidential|" +
    "confidentiality|disclaimer|legal notice|legal disclaimer|important|notice|privileged|if you are not|" +
    "if you have received|if you received|any views|any opinions|please consider the environment|" +
    "you received this|you are receiving this|to unsubscribe|no virus found",
  noticePhrase:
    "confidential|privileged|intended recipient|intended only for|intended solely|solely for the|addressee|" +
    "in error|by mistake|notify the sender|strictly prohibited|unauthorized|unauthorised|disclosure|" +
    "dissemination|no liability|not necessarily|those of the author|has been scanned|has been checked|" +
    "for viruses|antivirus|consider the environment|before printing|you received this|you are receiving this|" +
    "are subscribed|to unsubscribe|stop receiving",
  sentFrom: "sent from|sent via|sent with|sent using|sent securely from",
  device: "mobile|phone|tablet|cell|device|mail for",
  getApp: "get|download",
  contact:
    "tel|phone|mobile|mob|cell|fax|email|e-mail|mail|web|website|office|direct|skype|twitter|linkedin|pronouns|" +
    "address",
  warning: "caution|warning|attention|alert|be careful|security notice|security warning|notice|note|some people",
  bannerOrigin:
    "originated from outside|originated outside|is from an external sender|came from an external sender|" +
    "you don't often get email from|don't often get email from|you have not previously corresponded with this sender|" +
    "the first time you received an email from|the first time you have received an email from|" +
    "you haven't previously communicated with this sender|could not verify the identity of the sender|" +
    "sender of this email could not be validated|sender could not be verified|" +
    "this sender has not been verified|this message needs your attention|be careful with this message",
  bannerAdvice:
    "not click|don't click|never click|not open attachments|not open any attachments|not open links|opening attachments|" +
    "opening any attachments|clicking links|clicking on links|clicking any links|clicking on any links|" +
    "before you click|before clicking|use caution|exercise caution|be cautious|proceed with caution|verify the sender|" +
    "never provide your|never share your|never give out your|report suspicious",
  replies: {
    yes: `yes | yep | yup | yeah | yea | aye | sure | sure thing | of course | certainly | absolutely | definitely |
      agreed | i agree | approved | approve | i approve | affirmative | by all means | why not | sure why not |
      ok sure | confirmed | authorised | authorized`,
    goAhead: `go ahead | go right ahead | go for it | do it | do that | do so | please do | proceed | go on |
      carry on | crack on | go | good to go ahead | lets do it | lets go | make it so | sounds good | sounds great |
      sounds fine | sounds like a plan | no objection | no objections | fine by me | fine with me | ok by me |
      ok with me | okay by me | okay with me | green light | you have my approval | you have my ok |
      permission granted | go ahead and do it | go ahead with it | buy it | buy them | order it | order them |
      book it | book them | pay it | pay them | get it done | be my guest | get on with it | get going |
      you have my authority to proceed | you have my permission | you have the go ahead | ok to proceed |
      happy for you to proceed | happy for you to go ahead`,
    praise: `looks good | looks great | looks fine | looks right | looks perfect | looks excellent | looks correct |
      looks ok | looks okay | looks lovely | looks fantastic | looks really good | looks very good | look good |
      look great | looking good | lgtm | all good | good | great | perfect | excellent | brilliant | wonderful |
      fantastic | lovely | superb | awesome | amazing | beautiful | spot on | nice work | nice job | nicely done |
      good work | good job | great work | great job | great stuff | excellent work | well done | love it | i love it |
      happy with it | happy with that | happy with this | i am happy with it | i am happy with that |
      i am happy with this | exactly what i needed | exactly what i wanted | just what i needed | just what i wanted |
      exactly right | just right | nailed it | no changes | no changes needed | nothing to change | no notes |
      no further changes | accept it | i accept | ship it | that will do | thatll do | good to go | works for me |
      wouldnt change a thing | i wouldnt change a thing | no complaints | couldnt be better | looks spot on |
      looks amazing | looks brilliant | reads well | we are good | signed off | good enough | top work | nice one |
      fab | terrific | outstanding | accepted | accept`,
    okay: `ok | okay | k | kk | alright | all right | fine | cool | nice | noted | got it | understood | received |
      acknowledged | roger | roger that | no problem | no problem at all | no worries | will do | makes sense |
      i see`,
    no: `no | nope | nah | no way | no chance | absolutely not | definitely not | certainly not | denied | deny |
      not approved | rejected | i do not approve | dont | do not | dont do it | do not do it | dont do that |
      do not do that | dont go ahead | do not go ahead | dont proceed | do not proceed | not this time |
      id rather not | better not | negative`,
    cancelTask: `cancel the task | cancel this task | cancel that task | cancel the whole task |
      cancel the whole thing | cancel this job | cancel this request | cancel my request | drop the task |
      drop this task | drop the whole thing | forget the whole thing | forget this task | scrap the whole thing |
      scrap this task | scrap the task | bin the whole thing | call the whole thing off | call off the task |
      kill this task | abandon this task | abandon the task | bin the task | bin this task | kill the task |
      forget the task | call off the whole thing | i withdraw the request | i am withdrawing the request |
      cancel the whole job`,
    cancelThis: "cancel this | call this off",
    cancelIt: "cancel | cancel it | cancel everything | call it off",
    hello: `hi | hi there | hiya | hello | hello there | hey | hey there | dear | morning | good morning |
      good afternoon | good evening`,
    thanks: `thanks | thank you | thanks again | thanks a lot | thanks so much | thanks very much |
      thank you so much | thank you very much | many thanks | much appreciated | appreciate it | i appreciate it |
      thx | thanx | ty | ta | cheers`,
    filler: `please | pls | plz | that is | this is | it is | thats | its | that | this | these | it | all |
      everything | really | very | so | just | then | to me | for me | from me | oh | wow | and | lets | you can |
      you may | we can | actually | sorry | x | xx | intray`,

    but: "but | however | except | though | although | apart from | other than | only thing | one thing | that said",
    condition: `if | unless | provided | providing | as long as | so long as | once | when | until | assuming |
      subject to | only | maybe | perhaps | probably | i think | i guess | i suppose | not sure | not yet | for now |
      wait | depends | might`,
    later: `let me ask | let me check | let me think | let me see | let me look | let me have a look |
      let me take a look | let me talk | let me speak | let me sleep | let me find | let me read | let me run |
      let me confirm | let me get | let me come back | let me review | let me double check | will let you know |
      will get back | get back to you | come back to you | will come back to | i will check | i will ask |
      i will look | i will take a look | i will have a look | i will find out | i will think | i will read |
      i will review | i will confirm | i will decide | i will get * to | i will dig | i will chase | will check |
      will look | will read | will review | will reply | will answer | need to check | need to ask | need to think |
      have to check | have to ask | checking with | i have asked | waiting to hear | waiting on | waiting for |
      give me a day | give me a few | give me a minute | give me a moment | give me a bit | give me until |
      give me till | bear with me | not sure yet | dont know yet | havent decided | havent had * chance |
      havent had time | havent * yet | havent got an answer | no answer yet | still deciding | still thinking |
      still discussing | at first glance | in a meeting | when i am back | when i get back | more soon | more later |
      look later | answer later | sleep on it | think about it | will do * tonight | will do tonight |
      will do * tomorrow | will do tomorrow | will do it later | as soon as i have | as soon as i hear |
      as soon as i know | as soon as i can | cant * until | cant answer | will find out | will ask | have left a |
      chasing | not decided | will have a look | will take a look | forwarding to | forwarded to | forwarded this to`,
    fault: `wrong | incorrect | mistake | mistakes | error | errors | typo | typos | missing | misses | missed |
      lacks | left out | forgot | broken | incomplete | outdated | out of date | doesnt | does not | isnt | is not |
      arent | are not | wasnt | didnt | did not | wont open | cant open | cant find | cant see | nothing attached |
      no attachment | not what | not right | not quite | not good | not enough | too long | too short | too * for |
      too much | too many | too formal | too small | too big | too dark | too expensive | should | shouldnt | needs |
      need to | i need | we need | must | instead | rather than | redo | rewrite | rework | try again | another go |
      send it again | once more | i asked for | still says | still shows | wheres the | where is the | where are the |
      i wanted | we wanted | too pricey | too dear | too far | too late | too early | too vague | too wordy`,
    working: `on it | working on | still working | at work on | in progress | under way | underway | i have started |
      has started | have begun | started on | started work | starting now | starting on | i am starting |
      getting started | get started | will start | will begin | looking into | will look into | will get back |
      get back to you | will report back | will update you | keep you posted | keep you updated | to follow |
      will follow shortly | bear with me | give me about | give me a few | give me * minutes | give me * hour |
      give me * hours | taking longer | leave it with me | consider it done | halfway | half way | so far |
      almost done | almost there | nearly done | nearly there | almost finished | nearly finished | not finished yet |
      not done yet | is queued | been queued | in the queue | is running | still running | now processing |
      being processed | estimated time | eta | step * of | you will have | should have * by | should be ready |
      will be ready | will have * by | hang tight | stand by | one moment | picking this up | picked this up |
      now starting | am starting | another hour | another * minutes | few more minutes | no findings yet |
      no results yet | nothing to report yet | first step | i can do that | i can take this | will take * minutes |
      will take * hour | will take * hours | will take most of | you will hear | expect * by | expect * within |
      coming up | coming shortly | not there yet | on the case`,
    delivers: `here is | here are | heres | here you go | attached | attaching | enclosed | see below | as follows |
      is below | are below | is ready | are ready | is live | is done | all done | all set | is complete |
      is finished | all finished | has been paid | has been sent | has been booked | has been completed | is paid |
      is booked | confirmation number | booking reference | thats everything | i have finished | i have completed |
      i finished | task completed`,
    stuck: `i need | i still need | i will need | i would need | we need | need your | need you to | i require |
      i cant | i cannot | i can not | we cant | we cannot | unable to | not able to | wasnt able to | i wont |
      i will not | couldnt open | could not open | couldnt access | could not access | couldnt log | couldnt reach |
      could not reach | couldnt complete | could not complete | could not be | dont have access | do not have access |
      no access | access denied | permission denied | i am blocked | i am stuck | on hold | run failed | has failed |
      job failed | out of credits | please send | please share | please provide | please tell me | please specify |
      please clarify | please let me know which | let me know which | waiting for your | waiting on your |
      until i hear | your go ahead | your approval | your ok | give me the nod | once you confirm |
      until you confirm | outside what i | outside my | beyond my | not something i can | didnt come through |
      i will pass on | not willing | have to pass | must decline | have to decline | say the word | give the word |
      let me know whether | let me know how you | not the right | please confirm | need to know | dont see the |
      do not see the | cant see | stopped working on | leave this * to | leave this to | dont see an | dont see a |
      please resend | payment failed | please top up | once i have`,
    automated: `this is an automated message | this is an automatic message | this is an automated notification |
      this is an automatic notification | do not reply to this`,

    notice: `scheduled maintenance | planned maintenance | service will be unavailable | gateway shutting down |
      gateway restarting | gateway restarted | gateway online | session * reset | session reset | session expired |
      home channel | memory updated | context compacted | context compaction | compacting context |
      interrupting current task | error calling llm | i encountered an error | rate limit exceeded | rate limited |
      retrying in | duplicate * ignored | duplicate message | included messages | allowance resets | your trial ends |
      your trial expires | usage alert | our terms of service | our privacy policy | i am * your new |
      verify your email | how would you rate | rate your experience | rate this conversation`,
    doubt: `please check | please verify | please confirm | please review | double check | worth checking |
      worth confirming | should check | should verify | should review | needs checking | to be checked | look over |
      look it over | a look | go through it | verification | sign off | before it goes | before you | before anyone |
      i assumed | i have assumed | assuming | i guessed | my best guess | not sure | unsure | not certain | havent |
      have not | couldnt | could not | didnt | did not | untested | unverified | caveat | still needs | remaining |
      remains | draft | failed | skipped`,
    intends: `i will | we will | let me | i am going to | will do | will send | shortly | i am now | i am currently |
      right away`,
    offer: `anything else | something else | would you like | would you also | do you want me to also |
      want me to also | shall i also | should i also | how did i do | was this helpful | does this help |
      does that help | what do you think | how does * look | does * look | any changes | any feedback |
      any questions | any thoughts | give it a look | take a look | have a look | make sense | does * work for you |
      is this ok | is that ok | is this what | is that what`,
    welcome: `you are welcome | youre welcome | welcome | glad | my pleasure | a pleasure | happy to help |
      happy i could | any time | anytime | no further action | no action needed | no action is needed |
      nothing further | let me know if | stopping | stopped work | no rush | take your time | standing by`,
    noFault: `no changes | no need to | cant fault | cannot fault | nothing wrong | nothing to change | leave it as |
      not bad | dont bother | no complaints | wouldnt change | wouldnt touch | didnt think | couldnt be better |
      dont see why not | as it is | as is | content with | satisfied | satisfactory | we are good | had it right |
      you are right | found none`,
    deed: `buy | purchase | order | book | pay | send | publish | post | delete | remove | wipe | sign | submit |
      renew | hire | refund | deploy | merge | release | ship | print | upgrade | shred | transfer`,
    imperative: `add | remove | delete | change | fix | correct | make | use | replace | swap | move | put | cut |
      trim | shorten | lengthen | expand | include | exclude | update | rename | reword | rephrase | revise | redo |
      start with | lose | take out | leave out | drop | try | check | double check | mention | sort | split | merge |
      tone | see my | kindly | also | resend | find | pick | choose`,
    request: `can you | could you | would you | will you | can we | could we | any chance | how about | what about |
      why not | mind`,
    askingBack: `what | whats | which | why | who | where | when | how | is there | are there | do you | did you |
      dont you | didnt you | have you | didnt i | sorry what | huh`,
    order: `stop it | stop this | pause | pause it | pause this | hold off | hold it | put it on hold |
      put this on hold | close | close it | close this | close the task | close this task | mark it done |
      mark it as done | mark this done | mark this as done | mark as done | reopen it | reopen this`,
    strike: "cancel | scrap | stop | pause | hold off | abort | call off",
    reassign: `give * to | pass * to | hand * to | assign * to | reassign * to | give to | pass to | hand over to |
      assign to | reassign to | ask | i wanted | i want | i meant | let | have | try`,
    keeps: "keep | the rest | instead | the other | another | rebook | just the | part",
    time: `today | tonight | tomorrow | later | soon | monday | tuesday | wednesday | thursday | friday | saturday |
      sunday | next week | january | february | march | july | september | october | november | december | not |
      never | half | after | before | pending | next | max | under | over | with | without | for | by`,
    cancelPerhaps: `stop | abort | stop work | stop working on this | stop working on it | no more work on this |
      never mind | nevermind | no longer needed | not needed any more | not needed anymore | dont need this any more |
      dont need this anymore | we dont need this any more | we dont need this anymore | we no longer need this |
      i no longer need this | dont bother | cancel that | scrap this | drop this | scrap it | drop it | forget it |
      forget about it | kill it | bin it | nvm`,
    activity: `working | starting | beginning | continuing | carrying on | going through | getting | redrafting |
      drafting | redoing | revising | reworking | rewriting | fixing | checking | reviewing | reading | looking |
      searching | researching | pulling | gathering | collecting | compiling | running | processing | analysing |
      analyzing | preparing | updating | downloading | thinking`,
    trade: `upgrade | your plan | credits | quota | allowance | subscription | trial | billing | invoice for your |
      webinar | unsubscribe | newsletter | new feature | new features | integrations | refer a friend | maintenance |
      outage | latency | uptime | heartbeat | restarted | runtime | systems are operational | new sign in |
      workspace | terms of service | privacy policy | survey | how likely are you | support hours |
      thanks for contacting | thank you for contacting | no action is required`,
    lost: "dont understand | do not understand | what you mean | what you want | what do you mean | i dont follow",
    gone: `is off | are off | called off | cancelled | canceled | postponed | no longer | any more | anymore |
      not needed | no need | dont need | do not need | not happening | isnt happening | not going ahead |
      isnt going ahead | fell through | pulled out | withdrawn | changed my mind | changed our mind |
      changed our minds | change of plan | change of plans | plans changed | plans have changed | myself | ourselves |
      sorted it | we lost`,
    redo: "again | start over | from scratch | wrong | misread | disagree | said | says | too",
  },
  automatic: {
    replySubject: `automatic reply | automated reply | auto reply | autoreply | automatic response | automated response |
      auto response | autoresponse | autoresponder | out of office autoreply | out of office reply | vacation reply`,
    awaySubject:
      "out of office | out of the office | ooo | away | on vacation | vacation | on holiday | on leave | auto",
    automatic: `this is an automatic reply | this is an automated reply | this is an auto reply | this is an autoreply |
      this is an automatic response | this is an automated response | this is an automatically generated reply`,
    away: `i am * out of the office | i am * out of office | i will be out of * office | currently out of * office |
      i am away | i am currently away | i will be away | i am * on vacation | i am * on holiday | i am on * leave |
      i am currently on * leave | i will be on * leave | i will be on vacation | i will be on holiday | i am not in the office |
      i am currently travel | i will be travel | i am currently unavailable | our office is closed | our offices are closed |
      out of office until | out of the office until | i am no longer with | i no longer work | i have left the company |
      this * is no longer monitored | this * is no longer in use`,
    stock: `thank you for your email | thanks for your email | thank you for your message | thanks for your message |
      limited access | no access to | without access to | intermittent access | not * checking | my return | when i return |
      when i am back | when i get back | i will be back | i will return | urgent * contact | urgent * call | urgent * email |
      urgent * reach | immediate assistance | in my absence | will not be forwarded | please contact`,
    failed: `undeliverable | undelivered | not be delivered | not delivered | couldn't be delivered | wasn't delivered |
      unable to deliver | not able to deliver | wasn't able to deliver | could not deliver | cannot deliver | delivery * failed |
      delivery failure | delivery error | delivery problem | failed delivery | failure notice | mail failure | mail failed |
      returned mail | returned to sender | returning * to sender | non delivery | nondelivery | did not reach |
      error delivering | permanent * error | failed permanently | user unknown | unknown user | no such user |
      invalid recipient | mailbox * full | address not found | mail system error | notification (failure) | bounce notification`,
    delayed: `warning message only | warning only | only a warning | only a temporary | still being retried | will be retried |
      will retry | will keep trying | will continue trying | will continue to try | attempts will continue | still undelivered |
      not yet been delivered | hasn't been delivered yet | has been delayed | is delayed | delivery delayed | delayed mail |
      delivery incomplete | notification (delay) | not need to resend | no need to resend | could not send message for past`,
    receiptSubject: "read | not read | read receipt | return receipt | delivered | relayed",
    reacted: "reacted to your message | reacted via gmail",
  },
};
