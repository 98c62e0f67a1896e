// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

/// @title An append-only list of encrypted records that only its deployer can add to.
/// @notice Records live in the event log, which costs far less than storage. Each names
/// the block of the one before it, so a reader needs only single-block log queries.
contract Bucket {
    address public immutable owner;
    /// Tells the owner's buckets apart without revealing their names.
    bytes32 public immutable tag;
    /// The block of the latest record, or 0.
    uint256 public lastBlock;

    event Stored(uint256 indexed previousBlock, bytes record);

    error NotOwner();

    constructor(bytes32 tag_) {
        owner = msg.sender;
        tag = tag_;
    }

    function store(bytes calldata record) external {
        if (msg.sender != owner) revert NotOwner();
        emit Stored(lastBlock, record);
        lastBlock = block.number;
    }
}
