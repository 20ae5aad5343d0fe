exports.word = "plain";
