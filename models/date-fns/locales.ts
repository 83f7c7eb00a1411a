import { standsFor } from "ts-surety/model";
import { Locale } from "./opaque-locale.js";

standsFor({ "date-fns/locale": ">=2.28 <5", "date-fns/locale/**": ">=2.28 <5" });

const locale = new Locale();

// prettier-ignore
export {
  locale as default, locale as af, locale as ar, locale as arDZ, locale as arEG, locale as arMA, locale as arSA,
  locale as arTN, locale as az, locale as be, locale as beTarask, locale as bg, locale as bn, locale as bs,
  locale as ca, locale as ckb, locale as cs, locale as cy, locale as da, locale as de, locale as deAT, locale as el,
  locale as enAU, locale as enCA, locale as enGB, locale as enIE, locale as enIN, locale as enNZ, locale as enUS,
  locale as enZA, locale as eo, locale as es, locale as et, locale as eu, locale as faIR, locale as fi, locale as fr,
  locale as frCA, locale as frCH, locale as fy, locale as gd, locale as gl, locale as gu, locale as he, locale as hi,
  locale as hr, locale as ht, locale as hu, locale as hy, locale as id, locale as is, locale as it, locale as itCH,
  locale as ja, locale as jaHira, locale as ka, locale as kk, locale as km, locale as kn, locale as ko, locale as lb,
  locale as lt, locale as lv, locale as mk, locale as mn, locale as ms, locale as mt, locale as nb, locale as nl,
  locale as nlBE, locale as nn, locale as oc, locale as pl, locale as pt, locale as ptBR, locale as ro, locale as ru,
  locale as se, locale as sk, locale as sl, locale as sq, locale as sr, locale as srLatn, locale as sv, locale as ta,
  locale as te, locale as th, locale as tr, locale as ug, locale as uk, locale as uz, locale as uzCyrl, locale as vi,
  locale as zhCN, locale as zhHK, locale as zhTW,
};
