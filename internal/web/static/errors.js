// The server's errors. Each comes in English, and as codes with arguments, from which the Chinese is made.
import { pieceCharacter } from "./pieces.js";
import { language } from "./words.js";

/** @type {(square: string, letter: string) => string} */
const piece = (square, letter) => `${square} 处的${pieceCharacter(letter) ? (letter === letter.toUpperCase() ? "红" : "黑") + pieceCharacter(letter) : "暗子"}`;

/** The characters for each kind of piece, Red's and then Black's. @type {Record<string, string | undefined>} */
const kinds = { king: "帅将", general: "帅将", advisor: "仕士", elephant: "相象", rook: "车车", chariot: "车车", horse: "马马", cannon: "炮炮", pawn: "兵卒", soldier: "兵卒" };

/** Words an argument such as "red", "red horse" or "covered red piece". @param {string} name */
function named(name) {
  const words = name.split(" "), side = words.includes("red") ? 0 : 1;
  return "红黑"[side] + (words[0] === "covered" ? "方暗子" : kinds[words[1] ?? ""]?.[side] ?? "");
}

/** @type {Record<string, ((...args: string[]) => string) | undefined>} */
const chinese = {
  other: (english) => `出错了（${english}）`,

  inFile: (file) => file,
  inGame: (file, game) => `${file}：第 ${game} 局`,
  atPly: (file, game, ply) => `${file}：第 ${game} 局第 ${ply} 步`,
  flawedVariation: (branch, ply) => `第 ${branch} 步的变着在第 ${ply} 步有误，其余着法已保留为注释`,
  moreFlaws: (count) => `另有 ${count} 个变着有误`,
  strayVariations: (count) => `有 ${count} 个变着接不上任何着法，已略去`,
  twoReadings: () => "本局的着法有两种读法，都合规则",
  otherSide: () => "本局按着法的写法判定先走方，与 FEN 所写不同",
  twoResults: (tag, end) => `Result 标签为 ${tag}，着法之后却写着 ${end}，以标签为准`,
  wrongResult: (stated, shown) => `棋谱所记的结果是 ${stated}，但盘面上是 ${shown}`,

  badFEN: () => "FEN 有误",
  emptyFEN: () => "内容为空",
  fewFields: () => "需要列出棋盘、走棋方和暗子",
  rankCount: (wanted, found) => `棋盘应有 ${wanted} 行，以 / 分隔，这里有 ${found} 行`,
  fileCount: (rank, found, wanted) => `第 ${rank} 行有 ${found} 列，应为 ${wanted} 列`,
  badMover: (text) => `走棋方是“${text}”，应为 w 或 b`,
  badColour: (text) => `走棋方是“${text}”，应为 r、b 或 -`,
  noColour: () => "只有暗棋第一次翻子之前，走棋方才可写作 -",
  badCounter: (text, most) => `计数“${text}”应为 0 至 ${most} 的整数`,
  afterFEN: (text) => `回合数之后多了“${text}”`,
  notAPiece: (_, square) => `${square} 处的内容不是棋子`,
  noKing: (king) => `没有${named(king)}`,
  checkNotMover: (side) => `${named(side)}方正被将军，却不轮到该方走棋`,
  outsidePalace: (name, square) => `${square} 处的${named(name)}不在九宫内`,
  acrossRiver: (name, square) => `${square} 处的${named(name)}过了河`,
  oneTooMany: (name, square) => `${square} 处的${named(name)}超出了该兵种的数目`,
  fewPieces: () => "棋子的数目不对",
  coveredSquare: (square, side) => `${square} 不是${named(side)}方暗子的起始位置`,
  poolLetter: (text) => `暗子中所列的“${text.slice(0, 1)}”不是棋子`,
  poolSize: (pool, covered) => `所列的暗子有 ${pool} 枚棋子，棋盘上却有 ${covered} 枚暗子`,
  sidePoolSize: (pool, side, covered) => `所列的暗子有 ${pool} 枚${named(side)}子，棋盘上却有 ${covered} 枚暗子`,
  overSet: (count, name, most) => `棋盘与所列的暗子共有 ${count} 枚${named(name)}，最多只能有 ${most} 枚`,
  sharedSquare: (square) => `${square} 处有两枚棋子`,
  notAMove: (text) => `“${text}”不是着法`,
  illegal: (move) => `${move} 不合规则`,
  ambiguous: (move, one, other) => `${move} 有歧义：可以是 ${one}，也可以是 ${other}`,
  offBoard: () => "着法超出棋盘",
  noPiece: (square) => `${square} 处没有棋子`,
  cannotMove: (from, mover, to) => `${piece(from, mover)}现在不能走到 ${to}`,
  cannotTake: (from, mover, to, target) => `${piece(from, mover)}不能吃 ${piece(to, target)}`,
  stillInCheck: (from, mover, to) => `正被将军，${piece(from, mover)}不能走到 ${to}`,

  noGame: () => "其中没有可读的棋谱",
  noSuchGame: (number) => `没有第 ${number} 局`,
  unreadFormat: (extension) => `不支持这种格式（${extension}），请先另存为 PGN 或 XQF`,
  archive: () => "这是压缩文件，请先解压",
  cutShort: () => "文件不完整",
  badTag: (text) => `标签 ${text} 的写法有误`,
  openTag: (name) => `标签 ${name} 没有结束`,
  openComment: () => "注释没有结束",
  openVariation: () => "变着没有结束",
  strayParenthesis: () => "多了一个右括号",
  tooLarge: (limit) => `内容超过 ${limit} MiB 的上限`,
  tooDeep: (limit) => `变着超过 ${limit} 层的上限`,
  tooManyPlies: (limit) => `着法超过 ${limit} 步的上限`,
  tooManyMoves: (limit) => `着法连同变着超过 ${limit} 步的上限`,
  tooManyTags: (limit) => `标签超过 ${limit} 个的上限`,
  tooManyGames: (file, limit) => `${file} 超过 ${limit} 局的上限`,

  over: () => "对局已经结束",
  notOver: () => "对局结束后才能复盘",
  notYourTurn: () => "还没轮到你走",
  nothingToTakeBack: () => "没有可悔的棋",
  closed: () => "这局棋已关闭",
  newerVersion: () => "这局棋是由更新的版本保存的",
  busy: () => "搜索太多，请稍后再试",
  noToken: () => "需要口令：请在网址后加上 ?token=口令",
  noRun: () => "没有可显示的训练，请用 --dir 指定目录",
  noShard: (name) => `训练目录中没有文件 ${name}`,
  otherGame: (own, wanted) => `该训练的网络下的是 ${own}，不是 ${wanted}`,
  noOpponent: (name) => `本局的对手 ${name} 不在当前的训练目录中。请用 --dir 指定原来的目录，或点击“从这里重下”`,
};

/** @param {Problem} problem */
export function explain({ message, parts }) {
  if (language === "en") return message;
  // A cause that has no code keeps its English.
  return parts.map(({ code, args = [] }, i) => code === "other" && i > 0 ? args[0] : chinese[code]?.(...args) ?? message).join("：");
}
